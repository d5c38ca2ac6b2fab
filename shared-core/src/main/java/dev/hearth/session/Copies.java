package dev.hearth.session;

import org.apache.spark.connect.proto.CloneSessionRequest;
import org.apache.spark.connect.proto.CloneSessionResponse;

/** Connect's request for a copy of a session. */
final class Copies {
  private Copies() {}

  static Link of(Link original) {
    CloneSessionRequest.Builder request =
        CloneSessionRequest.newBuilder().setSessionId(original.sessionId());
    request.getUserContextBuilder().setUserId(original.userId());
    if (!original.serverSideId().isEmpty()) {
      request.setClientObservedServerSideSessionId(original.serverSideId());
    }
    CloneSessionResponse copy = original.server().stub(Link.PATIENT).cloneSession(request.build());
    return new Link(
        original.server(),
        original.userId(),
        copy.getNewSessionId(),
        copy.getNewServerSideSessionId());
  }
}
