# Opens the proxy to the network, with TLS only. Put tls.crt and tls.key in deploy/tls first.
services:
  proxy:
    environment:
      PROXY_CERTIFICATE: /etc/tls/tls.crt
    volumes: ["./deploy/tls:/etc/tls:ro"]
    ports: !override ["5018:5018", "8018:8018"]
