package stormrun.host;

/** The JVM's end of one task. */
interface Runner {
  /** Says `Done` for the opening, and answers requests until its link is closed. */
  void serve() throws InterruptedException;
}
