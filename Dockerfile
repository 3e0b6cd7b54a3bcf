FROM python:3.11-slim-bookworm

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PRECEDENT_DATA_DIR=/data
RUN useradd --create-home --uid 10001 precedent && install -d -o precedent -g precedent /data

WORKDIR /src
COPY requirements/run.txt requirements/
RUN pip install --requirement requirements/run.txt
COPY . .
RUN pip install --no-deps --no-build-isolation .

USER precedent
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
CMD ["precedent", "serve", "--host", "0.0.0.0", "--port", "8000"]
