# The containers' own hearth.yaml for the profile `cluster`. The engine drives its workers.
connections:
  default:
    master: spark://127.0.0.1:7077
