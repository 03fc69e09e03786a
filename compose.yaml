# One machine: a trial on localhost, or a site behind your own HTTPS proxy. See docs/deployment.md.
x-pelicat: &pelicat
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  env_file: [{ path: .env, required: false }]
  environment:
    PELICAT_URL: ${PELICAT_URL:-http://localhost:8000}
    SECRET_KEY: ${SECRET_KEY:?50 or more random characters}
    PELICAT_TRUSTED_PROXIES: ${PELICAT_TRUSTED_PROXIES:-}
    # These may also come from the shell. Any other setting goes in .env.
    OPENROUTER_API_KEY: ${OPENROUTER_API_KEY:-}
    PELICAT_PROVIDER_URL: ${PELICAT_PROVIDER_URL:-}
    PELICAT_JUDGE: ${PELICAT_JUDGE:-}
    PELICAT_PANEL: ${PELICAT_PANEL:-}
    DATABASE_URL: postgres://pelicat:${POSTGRES_PASSWORD:?letters and digits}@postgres/pelicat
    REDIS_URL: redis://redis:6379/0
  volumes: [data:/data]
  # How a container reaches a model server on the host.
  extra_hosts: ["host.docker.internal:host-gateway"]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *pelicat
    command: [serve, --no-workers, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
  worker:
    <<: *pelicat
    command: [worker]
    mem_limit: 6g
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: pelicat
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, pelicat]
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]

volumes:
  data:
  postgres:
