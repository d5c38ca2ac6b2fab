<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hearth</groupId>
    <artifactId>hearth-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hearth-cli</artifactId>
  <description>The hearth command.</description>

  <dependencies>
    <dependency>
      <groupId>dev.hearth</groupId>
      <artifactId>hearth-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.hearth</groupId>
      <artifactId>hearth-mcp</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.hearth</groupId>
      <artifactId>hearth-kernel</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>dev.hearth</groupId>
      <artifactId>hearth-core</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <outputDirectory>${hearth.dist}/lib</outputDirectory>
          <archive>
            <manifest>
              <mainClass>dev.hearth.cli.Main</mainClass>
              <addClasspath>true</addClasspath>
            </manifest>
            <manifestEntries>
              <Add-Opens>java.base/java.nio</Add-Opens>
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${hearth.dist}/lib</outputDirectory>
              <overWriteReleases>false</overWriteReleases>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <copy todir="${hearth.dist}">
                  <fileset dir="src/main/dist"/>
                </copy>
                <chmod file="${hearth.dist}/bin/hearth" perm="755"/>
                <!-- The checkout's launcher builds again when a source is newer than this. -->
                <touch file="${hearth.dist}.built"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- The *IT tests run the built command, so they come after it is packaged. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>built-command</id>
            <phase>integration-test</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/*IT.java</include>
              </includes>
              <systemPropertyVariables>
                <hearth.command>${hearth.dist}/bin/hearth</hearth.command>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
    <finalName>hearth-cli</finalName>
  </build>
</project>
