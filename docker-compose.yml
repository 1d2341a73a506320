# Every service, a durable Redis and the proxy. Run deploy/make-secrets first; docs/deploying.md has the rest.
name: mag18

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-checks: &checks
  interval: 15s
  timeout: 10s
  start_period: 60s
  start_interval: 2s

x-service: &service
  <<: *confined
  image: mag18:2.0.0
  pull_policy: never
  init: true
  env_file: [deploy/settings.env, {path: deploy/archive.env, required: false}]
  tmpfs: [/tmp]
  volumes: ["services:/data"] # Holds the data's id, so that a Redis that has lost everything is not taken for a new one.
  networks: [services, storage]
  depends_on:
    redis: {condition: service_healthy}
  healthcheck:
    <<: *checks
    test: [CMD, mag18, health, --server, "127.0.0.1:5018"]

x-reader: &reader
  MAG18_REDIS_URL: ${MAG18_REDIS_URL:?run deploy/make-secrets first}

x-signer: &signer
  <<: *reader
  MAG18_SIGNING_KEY: ${MAG18_SIGNING_KEY:?run deploy/make-secrets first}

services:
  accounts:
    <<: *service
    build: {context: ., dockerfile: deploy/Dockerfile} # The other services use this image too.
    command: [serve, accounts]
    environment:
      <<: *reader
      MAG18_ADMIN_TOKEN: ${MAG18_ADMIN_TOKEN:?run deploy/make-secrets first}

  game:
    <<: *service
    command: [serve, game]
    environment: *signer

  routes:
    <<: *service
    command: [serve, routes]
    environment: *reader

  projection:
    <<: *service
    command: [serve, projection]
    environment: *reader

  messaging:
    <<: *service
    command: [serve, messaging]
    environment: *reader

  archive:
    <<: *service
    command: [serve, archive]
    environment: *signer

  tournament:
    <<: *service
    command: [serve, tournament]
    environment: *signer

  gateway:
    <<: *service
    command: [serve, gateway]
    env_file: deploy/settings.env
    networks: [services]
    environment:
      MAG18_SERVER: proxy:5019
    healthcheck:
      <<: *checks
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8018/healthz')"]

  proxy:
    <<: *confined
    image: haproxy:2.6-alpine
    user: haproxy
    command: [haproxy, -f, /etc/proxy/routes.cfg, -f, /etc/proxy/discovery.cfg]
    volumes: ["./deploy/proxy:/etc/proxy:ro"]
    networks: [services]
    # Without TLS, for this machine only. deploy/compose-tls.yml opens them to the network.
    ports: ["127.0.0.1:5018:5018", "127.0.0.1:8018:8018"]
    healthcheck:
      <<: *checks
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9018/healthz"]

  redis:
    <<: *confined
    image: redis:7-alpine
    user: redis
    command:
      - redis-server
      - /etc/redis/redis.conf
      - --requirepass
      - ${REDIS_PASSWORD:?run deploy/make-secrets first}
      - --maxmemory
      - ${REDIS_MAXMEMORY:-2gb}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: ["./deploy/redis.conf:/etc/redis/redis.conf:ro", "redis:/data"]
    networks: [storage]
    healthcheck:
      <<: *checks
      test: [CMD, redis-cli, -e, -h, 127.0.0.1, ping]

networks:
  services:
  storage: {internal: true}

volumes:
  redis:
  services:
