#include "commands/serve.hpp"

namespace idemcat::app {

Command serveCommand() {
  return {
      .summary = "Serve the catalog to query engines over Iceberg REST",
      .details =
          "Makes the store and a catalog if there is none, gives each catalog a warehouse if it "
          "lacks one, and prints how to connect. It logs a line per request on stderr, and "
          "finishes the requests in flight on SIGTERM or SIGINT. Any number of servers and "
          "commands may share a store.",
      .options = {{"listen", "HOST:PORT",
                   "Where to listen; port 0 picks a free one (default: 127.0.0.1:8181)"},
                  {.name = "warehouse-dir",
                   .value = "DIR",
                   .help =
                       "The folder or s3:// prefix for new warehouses (default: beside the store)",
                   .completes = Completes::file},
                  {.name = "principals",
                   .value = "FILE",
                   .help = "Admit only the principals in FILE, each with its own rights",
                   .completes = Completes::file},
                  {.name = "token-file",
                   .value = "FILE",
                   .help = "Or require the bearer token in FILE; beyond loopback, one is needed",
                   .completes = Completes::file},
                  {.name = "tls-cert",
                   .value = "FILE",
                   .help = "Serve HTTPS with the PEM certificate, or chain, in FILE",
                   .completes = Completes::file},
                  {.name = "tls-key",
                   .value = "FILE",
                   .help = "The certificate's private key, as PEM",
                   .completes = Completes::file},
                  {"ttl", "DURATION", "How long an Idempotency-Key stays live (default: 30m)"}},
      .examples = {"idemcat serve", "idemcat serve --listen 0.0.0.0:8181 --token-file token.txt",
                   "idemcat serve --principals team.json --tls-cert cert.pem --tls-key key.pem"},
      .run = runServe};
}

}  // namespace idemcat::app
