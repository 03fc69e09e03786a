# One machine, behind your own HTTPS proxy. Put the required values in .env; see docs/deployment.md.
x-pelicat: &pelicat
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  env_file: [{ path: .env, required: false }]
  environment:
    PELICAT_URL: ${PELICAT_URL:?the public origin}
    SECRET_KEY: ${SECRET_KEY:?50 or more random characters}
    PELICAT_TRUSTED_PROXIES: ${PELICAT_TRUSTED_PROXIES:?the number of proxies in front}
    DATABASE_URL: postgres://pelicat:${POSTGRES_PASSWORD:?letters and digits}@postgres/pelicat
    REDIS_URL: redis://redis:6379/0
  volumes: [data:/data]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *pelicat
    command: [serve, --no-workers]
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
