# A whole installation on one machine. docs/deploying.md says what goes into .env.
name: energyminder

x-energyminder: &energyminder
  build: .
  restart: unless-stopped
  init: true
  stop_grace_period: 20s
  volumes: [data:/data]
  environment:
    ENERGYMINDER_URL: ${ENERGYMINDER_URL:?set it in .env}
    ENERGYMINDER_TIME_ZONE: ${ENERGYMINDER_TIME_ZONE:-}
    ENERGYMINDER_TEXT_MODEL: ${ENERGYMINDER_TEXT_MODEL:-}
    ENERGYMINDER_MEMORY_MB: ${ENERGYMINDER_MEMORY_MB:-}
    ENERGYMINDER_VERBOSE: ${ENERGYMINDER_VERBOSE:-true}
    ENERGYMINDER_WEATHER_URL: ${ENERGYMINDER_WEATHER_URL:-}
    ENERGYMINDER_WEATHER_KEY: ${ENERGYMINDER_WEATHER_KEY:-}
    ENERGYMINDER_OIDC_NAME: ${ENERGYMINDER_OIDC_NAME:-}
    ENERGYMINDER_OIDC_ISSUER: ${ENERGYMINDER_OIDC_ISSUER:-}
    ENERGYMINDER_OIDC_CLIENT_ID: ${ENERGYMINDER_OIDC_CLIENT_ID:-}
    ENERGYMINDER_OIDC_CLIENT_SECRET: ${ENERGYMINDER_OIDC_CLIENT_SECRET:-}
    ENERGYMINDER_OIDC_METER_CLAIM: ${ENERGYMINDER_OIDC_METER_CLAIM:-}
    ENERGYMINDER_OIDC_SCOPES: ${ENERGYMINDER_OIDC_SCOPES:-}
    EMAIL_URL: ${EMAIL_URL:-}
    EMAIL_FROM: ${EMAIL_FROM:-}
    DATABASE_URL: postgres://energyminder:${DATABASE_PASSWORD:?set it in .env}@database/energyminder
    REDIS_URL: redis://redis:6379/0
    # Docker's own networks. Only the proxy publishes a port.
    FORWARDED_ALLOW_IPS: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16

services:
  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      ENERGYMINDER_URL: ${ENERGYMINDER_URL}
      ENERGYMINDER_UPSTREAM: web:8000
    volumes: [./deploy/Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]

  web:
    <<: *energyminder
    command: serve --host 0.0.0.0 --web-processes ${WEB_PROCESSES:-2} --no-workers
    depends_on:
      database: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 10s
      start_period: 10m # it migrates first

  workers:
    <<: *energyminder
    command: work
    cpu_shares: 256 # pages come first
    depends_on:
      web: { condition: service_healthy }
      redis: { condition: service_started }

  database:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    # Its errors would otherwise quote the statement, and with it an address or an answer.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: energyminder
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, energyminder]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    command: redis-server --save ""

volumes:
  certificates:
  data:
  database:
