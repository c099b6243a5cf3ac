# From the repository's root:
#   docker build -f deploy/kubernetes/Dockerfile -t REGISTRY/soaksim:TAG .
# For a binary with your own targets, build from your repository's root with --build-arg PACKAGE=FOLDER.
# If your go.mod replaces soaksim with a folder outside your repository, add --build-context soaksim=THAT_FOLDER.

# This stage is empty unless --build-context takes its place.
FROM scratch AS soaksim

# Both stages are of one Debian release, because the binary links to its C library.
FROM golang:1.26-trixie AS build
ARG PACKAGE=cmd/soaksim
WORKDIR /src
COPY . .
COPY --from=soaksim / /soaksim-clone/
RUN if [ -f /soaksim-clone/go.mod ]; then go -C "$PACKAGE" mod edit -replace github.com/soaksim/soaksim=/soaksim-clone; fi
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    go -C "$PACKAGE" run github.com/soaksim/soaksim/cmd/soaksim build -o /out/soaksim .

# The merge needs sh, and `kubectl cp` needs tar.
FROM debian:trixie-slim
COPY --from=build /out/soaksim /usr/local/bin/soaksim
USER 65532:65532
WORKDIR /tmp
ENTRYPOINT ["soaksim"]
