FROM python:3.11-slim-bookworm

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PRECEDENT_DATA_DIR=/data HF_HOME=/models
# A new volume takes its owner from the folder that it covers.
RUN useradd --create-home --uid 10001 precedent && install -d -o precedent -g precedent /data /models
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap libgomp1 libseccomp2 \
    && rm -rf /var/lib/apt/lists/*
# The base image has no bytecode, and neither a read-only container nor the sandbox could keep any.
RUN python -m compileall -q -x '/(site-packages|tests?)/' /usr/local/lib/python3.11

WORKDIR /src
COPY requirements/run.txt requirements/examples.txt requirements/
RUN pip install --only-binary=:all: --requirement requirements/run.txt
# Either brings PyTorch, which is 3 GB to download.
ARG EXAMPLES=false
RUN case "$EXAMPLES" in \
        true) pip install --only-binary=:all: --constraint requirements/examples.txt numpy paddlepaddle torch ;; \
        false) ;; \
        *) echo "EXAMPLES must be true or false." >&2; exit 2 ;; \
    esac
ARG EMBEDDINGS=false
RUN case "$EMBEDDINGS" in \
        true) pip install --only-binary=:all: --constraint requirements/examples.txt numpy sentence-transformers ;; \
        false) ;; \
        *) echo "EMBEDDINGS must be true or false." >&2; exit 2 ;; \
    esac
COPY . .
RUN pip install --no-deps --no-build-isolation .

USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
CMD ["precedent", "serve", "--host", "0.0.0.0", "--port", "8000"]
