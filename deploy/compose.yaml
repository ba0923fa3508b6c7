# docker compose up                                              a server
# LATCH_DEMO=true docker compose up                              with the demo, open to guests
# LATCH_EXAMPLE=outpost docker compose up                        with the outpost, open to guests
# LATCH_DOMAIN=play.example.com docker compose --profile tls up  behind https and wss
#
# Settings may also go in a file named .env beside this one. An empty one counts as unset.
# It needs Docker Compose 2.24 or later.

name: latch

services:
  latch:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    stop_grace_period: 30s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits:
      nofile: 65536
    ports:
      - "${LATCH_GAME_PORT:-7420}:7420"
      - "127.0.0.1:7421:7421"
    volumes:
      - data:/data
    env_file:
      - path: .env
        required: false
    environment:
      LATCH_DEMO: ${LATCH_DEMO:-}
      LATCH_EXAMPLE: ${LATCH_EXAMPLE:-}
      LATCH_ADMIN_KEY: ${LATCH_ADMIN_KEY:-}
      LATCH_TOKEN_SECRET: ${LATCH_TOKEN_SECRET:-}
      LATCH_BACKUP_EVERY: ${LATCH_BACKUP_EVERY:-1d}
      LATCH_PUBLIC_URL: ${LATCH_PUBLIC_URL:-${LATCH_DOMAIN:+https://${LATCH_DOMAIN}}}
      # Caddy, and any that you name.
      LATCH_TRUSTED_PROXIES: ${LATCH_NETWORK:-172.29.74}.2${LATCH_TRUSTED_PROXIES:+,${LATCH_TRUSTED_PROXIES}}

  caddy:
    profiles: [tls]
    image: caddy:2
    restart: unless-stopped
    depends_on:
      latch:
        condition: service_healthy
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    environment:
      LATCH_DOMAIN: ${LATCH_DOMAIN:-localhost}
    networks:
      default:
        # Fixed, so that Latch believes X-Forwarded-For from Caddy and not from Docker's gateway.
        ipv4_address: ${LATCH_NETWORK:-172.29.74}.2

networks:
  default:
    ipam:
      config:
        - subnet: ${LATCH_NETWORK:-172.29.74}.0/24
          gateway: ${LATCH_NETWORK:-172.29.74}.1
          ip_range: ${LATCH_NETWORK:-172.29.74}.128/25

volumes:
  data:
  certificates:
