<?xml version="1.0" encoding="UTF-8"?>
<!-- For the submitting JVM, whose errors reach the user as one line each. -->
<configuration>
  <loggers>
    <root level="off"/>
  </loggers>
</configuration>
