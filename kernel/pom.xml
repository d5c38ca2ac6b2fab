<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hearth</groupId>
    <artifactId>hearth-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hearth-kernel</artifactId>
  <description>Operations as Jupyter cells and magics.</description>

  <dependencies>
    <dependency>
      <groupId>dev.hearth</groupId>
      <artifactId>hearth-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.spencerpark</groupId>
      <artifactId>jupyter-jvm-basekernel</artifactId>
      <version>2.3.0</version>
    </dependency>
    <dependency>
      <groupId>org.zeromq</groupId>
      <artifactId>jeromq</artifactId>
      <version>0.6.0</version>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.13.2</version>
    </dependency>
    <dependency>
      <groupId>dev.hearth</groupId>
      <artifactId>hearth-core</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>
</project>
