<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars of a stock Spark Connect server: mvn -f versions.xml -Dspark=3.5.7 -Dscala=2.12 … -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.hearth</groupId>
  <artifactId>stock-server</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala}</artifactId>
      <version>${spark}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-connect_${scala}</artifactId>
      <version>${spark}</version>
    </dependency>
    <!-- Releasing a session loads one class of this jar. -->
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-mllib_${scala}</artifactId>
      <version>${spark}</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>iceberg</id>
      <activation>
        <property>
          <name>spark</name>
          <value>4.1.2</value>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.apache.iceberg</groupId>
          <artifactId>iceberg-spark-runtime-4.1_2.13</artifactId>
          <version>1.12.0</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>
</project>
