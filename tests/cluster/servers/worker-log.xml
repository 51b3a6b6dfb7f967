<?xml version="1.0" encoding="UTF-8"?>
<!-- A worker logs to a folder of its topology and port. Storm passes its stdout and stderr here too. -->
<Configuration>
  <Appenders>
    <File name="file" fileName="${sys:workers.artifacts}/${sys:storm.id}/${sys:worker.port}/worker.log">
      <PatternLayout pattern="%d{HH:mm:ss.SSS} %p %c{1} [%t] %m%n"/>
    </File>
  </Appenders>
  <Loggers>
    <Logger name="org.apache.storm.shade" level="warn"/>
    <Root level="info">
      <AppenderRef ref="file"/>
    </Root>
  </Loggers>
</Configuration>
