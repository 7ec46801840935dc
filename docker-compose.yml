# Put POSTGRES_PASSWORD and REDIS_PASSWORD in .env, then: docker compose up -d --scale worker=4
# docs/service.md describes the settings.
name: lexdb

x-lexdb: &lexdb
  build: .
  user: ${LEXDB_USER:-10001}
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local  # it rotates
  environment:
    LEXDB_URL: postgresql://lexdb@postgres:5432/lexdb
    PGPASSWORD: &postgres-password ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    LEXDB_BROKER_URL: redis://:${REDIS_PASSWORD:?set REDIS_PASSWORD in .env, to letters and digits}@redis:6379/0
    LEXDB_SWEEP_EVERY: ${LEXDB_SWEEP_EVERY:-}
    LEXDB_DECIDE_EVERY: ${LEXDB_DECIDE_EVERY:-}
    LEXDB_EVALUATE_EVERY: ${LEXDB_EVALUATE_EVERY:-}
  volumes:
    - &kernels kernels:/var/cache/lexdb
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}
  healthcheck:
    test: [CMD, lexdb, status, --check]
    interval: 1m
    timeout: 30s
    start_period: 1m

services:
  postgres:
    image: postgres:17
    user: postgres
    restart: unless-stopped
    logging: *logging
    command: [postgres, -c, shared_buffers=512MB, -c, max_wal_size=4GB, -c, max_connections=200]
    shm_size: 256mb
    environment:
      POSTGRES_USER: lexdb
      POSTGRES_DB: lexdb
      POSTGRES_PASSWORD: *postgres-password
    ports: ["127.0.0.1:${POSTGRES_PORT:-5432}:5432"]
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, lexdb, -d, lexdb]
      interval: 5s
      retries: 30

  # It keeps nothing, and so has no volume: what is to be done is in PostgreSQL.
  redis:
    image: redis:7.2
    user: redis
    restart: unless-stopped
    logging: *logging
    command: [redis-server, --save, "", --maxmemory-policy, noeviction, --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 5s
      retries: 30

  migrate:
    <<: *lexdb
    command: [lexdb, migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck: {disable: true}

  worker:
    <<: *lexdb
    command: [lexdb, worker, --jobs, "${LEXDB_WORKER_JOBS:-1}"]
    stop_grace_period: 1m

  beat:
    <<: *lexdb
    command: [lexdb, beat]

  watch:
    <<: *lexdb
    command: [lexdb, watch, /inbox, --reader, "${LEXDB_READER:-parser}"]
    volumes:
      - *kernels
      - ${LEXDB_INBOX:-./inbox}:/inbox:ro

  pages:
    <<: *lexdb
    command: [lexdb, serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:${LEXDB_PORT:-8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/health')"]
      interval: 30s
      start_period: 1m

volumes:
  database:
  kernels:
