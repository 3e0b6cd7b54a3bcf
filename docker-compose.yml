name: precedent

services:
  web:
    build: .
    init: true
    restart: unless-stopped
    depends_on:
      db:
        condition: service_healthy
    environment:
      # The password travels apart from the URL, so none of its characters needs escaping.
      DATABASE_URL: postgres://precedent@db/precedent
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?choose a database password and put it in .env}
      PRECEDENT_ALLOWED_HOSTS: ${PRECEDENT_ALLOWED_HOSTS:-}
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/data

  db:
    image: postgres:15-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: precedent
      POSTGRES_PASSWORD: *password
    healthcheck:
      # Over TCP: during its first start the image runs a temporary server on the Unix socket alone.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "precedent"]
      interval: 5s
      timeout: 5s
      retries: 12
    volumes:
      - postgres:/var/lib/postgresql/data

volumes:
  data:
  postgres:
