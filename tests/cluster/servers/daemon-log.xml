<?xml version="1.0" encoding="UTF-8"?>
<!-- Daemons and commands log to stderr. -->
<Configuration>
  <Appenders>
    <Console name="stderr" target="SYSTEM_ERR">
      <PatternLayout pattern="%d{HH:mm:ss.SSS} %p %c{1} %m%n"/>
    </Console>
  </Appenders>
  <Loggers>
    <Root level="${sys:log.level:-warn}">
      <AppenderRef ref="stderr"/>
    </Root>
  </Loggers>
</Configuration>
