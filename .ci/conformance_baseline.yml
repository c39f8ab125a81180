# Checks that the suite cannot run here, and so counts as failed. It also fails when one passes.
server:
  # These call diagnostic tools that only the suite's example server has.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  - server-stateless:sep-2575-http-server-no-independent-requests-on-stream
  - server-stateless:sep-2575-server-no-log-without-loglevel
