FROM python:3.11-slim-bookworm

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PRECEDENT_DATA_DIR=/data
RUN useradd --create-home --uid 10001 precedent && install -d -o precedent -g precedent /data
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap libgomp1 libseccomp2 \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /src
COPY requirements/run.txt requirements/examples.txt requirements/
RUN pip install --requirement requirements/run.txt
# PyTorch and Paddle are 3 GB to download, and only the workers that run examples need them.
ARG EXAMPLES=false
RUN case "$EXAMPLES" in \
        true) pip install --only-binary=:all: --constraint requirements/examples.txt numpy paddlepaddle torch ;; \
        false) ;; \
        *) echo "EXAMPLES must be true or false." >&2; exit 2 ;; \
    esac
COPY . .
RUN pip install --no-deps --no-build-isolation .

USER precedent
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
CMD ["precedent", "serve", "--host", "0.0.0.0", "--port", "8000"]
