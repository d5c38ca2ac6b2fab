<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hearth</groupId>
    <artifactId>hearth-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hearth-mcp</artifactId>
  <description>Operations as MCP tools, resources and prompts.</description>

  <dependencies>
    <dependency>
      <groupId>dev.hearth</groupId>
      <artifactId>hearth-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.modelcontextprotocol.sdk</groupId>
      <artifactId>mcp-core</artifactId>
      <version>${mcp.version}</version>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty.ee11</groupId>
      <artifactId>jetty-ee11-servlet</artifactId>
      <version>12.1.15</version>
    </dependency>
    <dependency>
      <groupId>dev.hearth</groupId>
      <artifactId>hearth-core</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>../prompts</directory>
        <targetPath>prompts</targetPath>
      </resource>
    </resources>
  </build>
</project>
