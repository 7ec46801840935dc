FROM python:3.12-slim-bookworm

ENV PYTHONUNBUFFERED=1 NUMBA_CACHE_DIR=/var/cache/lexdb

RUN --mount=type=bind,target=/source,rw \
    pip install --no-cache-dir --constraint /source/constraints.txt /source

# Any user may write the kernels' cache, so that the services can run as the owner of the watched files.
RUN useradd --uid 10001 --create-home lexdb && install -d -m 1777 /var/cache/lexdb
USER 10001
WORKDIR /home/lexdb

CMD ["lexdb", "--help"]
