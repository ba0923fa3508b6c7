# From the top of the repository: docker build -f deploy/Dockerfile -t latch .
# The image installs the Debian package, so it gets exactly the libraries that its base needs.

ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY deploy/install-packages.sh deploy/
RUN deploy/install-packages.sh build deb
COPY . .
ARG NPM_CONFIG_REGISTRY
RUN make -j"$(nproc)" deb

FROM ${BASE}
COPY --from=build /src/build/latch_*.deb /tmp/
RUN useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin latch \
    && install -d -o latch -g latch -m 700 /data \
    && apt-get update \
    && apt-get install -y --no-install-recommends /tmp/latch_*.deb \
    && apt-get clean \
    && rm -rf /tmp/latch_*.deb /var/lib/apt/lists/*

USER 10001:10001
WORKDIR /data
ENV LATCH_DATA=/data LATCH_GAME=0.0.0.0:7420 LATCH_ADMIN=0.0.0.0:7421
VOLUME /data
EXPOSE 7420 7421
HEALTHCHECK --interval=10s --timeout=6s --start-period=30s CMD ["latch", "health"]
ENTRYPOINT ["latch"]
CMD ["serve"]
