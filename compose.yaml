# Two replicas on one PostgreSQL. See docs/guides/production.md.
services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: aria
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, in letters and digits}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "aria"]
      interval: 5s
      retries: 12

  aria:
    build: .
    restart: unless-stopped
    deploy:
      replicas: 2
    depends_on:
      postgres:
        condition: service_healthy
    env_file: .env
    environment:
      ARIA_DATABASE_URL: postgresql://aria:${POSTGRES_PASSWORD}@postgres:5432/aria
      ARIA_DATA_DIR: /data
    volumes:
      - ./conf.yaml:/etc/aria/conf.yaml:ro
    ports:
      - "127.0.0.1:8000-8001:8000"
    # Longer than the ten seconds for which ARIA drains.
    stop_grace_period: 30s

volumes:
  database:
