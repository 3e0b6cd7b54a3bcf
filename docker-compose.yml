# docs/deployment.md explains this file, and docs/settings.md the variables.
name: precedent

x-container: &container
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges=true]
  logging:
    driver: json-file
    options: {max-size: 20m, max-file: "5"}

x-environment: &environment
  # The passwords travel apart from the URLs, so none of their characters needs escaping.
  DATABASE_URL: postgres://precedent@db:5432/precedent
  PGPASSWORD: &postgres-password ${POSTGRES_PASSWORD:?choose a database password and put it in .env}
  REDIS_URL: redis://redis:6379/0
  REDIS_PASSWORD: &redis-password ${REDIS_PASSWORD:-${POSTGRES_PASSWORD}}
  # Only the web app signs anything. The others make a throwaway key here.
  PRECEDENT_DATA_DIR: /tmp/precedent
  PRECEDENT_LOG_FORMAT: ${PRECEDENT_LOG_FORMAT:-json}
  PRECEDENT_LOG_LEVEL: ${PRECEDENT_LOG_LEVEL:-info}
  # Every worker sweeps too, so all must agree on what is due.
  PRECEDENT_LEASE_SECONDS: ${PRECEDENT_LEASE_SECONDS:-}
  PRECEDENT_SWEEP_SECONDS: ${PRECEDENT_SWEEP_SECONDS:-}
  PRECEDENT_SYNC_MINUTES: ${PRECEDENT_SYNC_MINUTES:-}
  PRECEDENT_KEEP_DRAFTS_DAYS: ${PRECEDENT_KEEP_DRAFTS_DAYS:-}
  PRECEDENT_KEEP_JOBS_DAYS: ${PRECEDENT_KEEP_JOBS_DAYS:-}
  PRECEDENT_GITHUB_API_URL: ${PRECEDENT_GITHUB_API_URL:-}
  PRECEDENT_EMBEDDING_MODEL: ${PRECEDENT_EMBEDDING_MODEL:-}

x-app: &app
  <<: *container
  build: .
  user: "10001"
  init: true
  environment: *environment
  networks: [inside]
  tmpfs: ["/tmp:size=1g,mode=1777"]
  depends_on:
    migrate: {condition: service_completed_successfully}
    db: {condition: service_healthy}
    redis: {condition: service_healthy}

x-build-with-model: &build-with-model
  context: .
  args:
    EMBEDDINGS: ${EMBEDDINGS:-false}

x-worker: &worker
  <<: *app
  stop_grace_period: 30s
  healthcheck:
    test: ["CMD-SHELL", "test $$(date +%s) -lt $$(cat /tmp/healthy-until)"]
    interval: 10s
    timeout: 5s
    start_period: 2m

x-examples-worker: &examples-worker
  <<: *worker
  build:
    context: .
    args:
      EXAMPLES: "true"
  networks: [sandboxed]
  security_opt:
    - no-new-privileges=true
    # Docker's own filter refuses the calls that make a namespace and mount in it.
    - seccomp=./docker/examples-seccomp.json
    # Docker's own profile refuses every mount. Another would have to be loaded on the host first.
    - apparmor=unconfined
    # The kernel refuses the sandbox a /proc of its own while parts of the container's are masked.
    - systempaths=unconfined
  mem_limit: ${EXAMPLES_MEMORY:-6g}
  pids_limit: 2048
  # Examples give way to pages and checks. Their niceness does not act across containers.
  cpu_shares: 256

services:
  migrate:
    <<: *app
    command: [precedent, migrate]
    restart: "no"
    healthcheck: {disable: true}
    depends_on:
      db: {condition: service_healthy}

  web:
    <<: *app
    build: *build-with-model
    command: [gunicorn, --config, "python:precedent.web.config", --bind, "0.0.0.0:8000"]
    stop_grace_period: 30s
    environment:
      <<: *environment
      PRECEDENT_DATA_DIR: /data
      PRECEDENT_PUBLIC_URL: ${PRECEDENT_PUBLIC_URL:-}
      PRECEDENT_TRUSTED_PROXIES: ${PRECEDENT_TRUSTED_PROXIES:-}
      PRECEDENT_HSTS_DAYS: ${PRECEDENT_HSTS_DAYS:-}
      PRECEDENT_ALLOWED_HOSTS: ${PRECEDENT_ALLOWED_HOSTS:-}
      PRECEDENT_CORS_ORIGINS: ${PRECEDENT_CORS_ORIGINS:-}
      PRECEDENT_REQUIRE_SIGN_IN: ${PRECEDENT_REQUIRE_SIGN_IN:-}
      PRECEDENT_RATE_LIMIT: ${PRECEDENT_RATE_LIMIT:-}
      PRECEDENT_DRAFTS_IN_FLIGHT: ${PRECEDENT_DRAFTS_IN_FLIGHT:-}
      PRECEDENT_DRAFT_RUNS_PER_DAY: ${PRECEDENT_DRAFT_RUNS_PER_DAY:-}
      PRECEDENT_DRAFTS_STORED: ${PRECEDENT_DRAFTS_STORED:-}
      PRECEDENT_WEB_PROCESSES: ${PRECEDENT_WEB_PROCESSES:-}
      PRECEDENT_WEB_THREADS: ${PRECEDENT_WEB_THREADS:-}
      PRECEDENT_SECRET_KEY: ${PRECEDENT_SECRET_KEY:-}
      PRECEDENT_METRICS_TOKEN: ${PRECEDENT_METRICS_TOKEN:-}
      PRECEDENT_WEBHOOK_SECRET: ${PRECEDENT_WEBHOOK_SECRET:-}
      PRECEDENT_SMTP_URL: ${PRECEDENT_SMTP_URL:-}
      PRECEDENT_MAIL_FROM: ${PRECEDENT_MAIL_FROM:-}
      PRECEDENT_GITHUB_CLIENT_ID: ${PRECEDENT_GITHUB_CLIENT_ID:-}
      PRECEDENT_GITHUB_CLIENT_SECRET: ${PRECEDENT_GITHUB_CLIENT_SECRET:-}
    networks: [inside, default]
    ports: ["${WEB_ADDRESS:-127.0.0.1:8000}:8000"]
    volumes: ["data:/data", "models:/models"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as u; u.build_opener(u.ProxyHandler({})).open("http://127.0.0.1:8000/healthz")
      interval: 10s
      timeout: 10s
      start_period: 5m

  scheduler:
    <<: *worker
    command: [precedent, scheduler, --heartbeat, /tmp/healthy-until]

  checks:
    <<: *worker
    command: [precedent, worker, --wait, --queues, checks, --concurrency, "${CHECKS_CONCURRENCY:-1}", --heartbeat, /tmp/healthy-until]

  reviews:
    <<: *worker
    build: *build-with-model
    command: [precedent, worker, --wait, --queues, reviews, --concurrency, "${REVIEWS_CONCURRENCY:-1}", --heartbeat, /tmp/healthy-until]
    environment:
      <<: *environment
      PRECEDENT_GITHUB_TOKEN: ${PRECEDENT_GITHUB_TOKEN:-}
    networks: [inside, default]
    volumes: ["models:/models"]

  examples:
    <<: *examples-worker
    command: [precedent, worker, --wait, --queues, examples, --concurrency, "${EXAMPLES_CONCURRENCY:-1}", --heartbeat, /tmp/healthy-until]

  gpu:
    <<: *examples-worker
    profiles: [gpu]
    command: [precedent, worker, --wait, --queues, gpu, --heartbeat, /tmp/healthy-until]
    mem_limit: ${GPU_MEMORY:-32g}
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  redis:
    <<: *container
    image: redis:7-bookworm
    user: redis
    command:
      - sh
      - -c
      - >-
        exec redis-server --bind 0.0.0.0 --port 6379 --dir /data --requirepass "$$REDISCLI_AUTH"
        --appendonly yes --maxmemory-policy noeviction
    environment:
      REDISCLI_AUTH: *redis-password
    networks: [inside, sandboxed]
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 5s
      timeout: 5s
      retries: 12

  db:
    <<: *container
    image: postgres:15-bookworm
    user: postgres
    # The search index of 100,000 threads does not fit the default buffers, and no query runs long enough to compile.
    command: [postgres, -c, shared_buffers=512MB, -c, jit=off]
    stop_grace_period: 1m
    shm_size: 256m
    environment:
      POSTGRES_USER: precedent
      POSTGRES_PASSWORD: *postgres-password
    networks: [inside, sandboxed]
    tmpfs: ["/tmp:mode=1777", "/run/postgresql:mode=1777"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: during its first start the image runs a temporary server on the Unix socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, precedent]
      interval: 5s
      timeout: 5s
      retries: 12

networks:
  # The only one that leads out.
  default:
  inside: {internal: true}
  sandboxed: {internal: true}

volumes:
  data:
  models:
  postgres:
  redis:
