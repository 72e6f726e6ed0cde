FROM python:3.11-slim

# By `container` the lab knows that its own address is not one to give a class.
ENV PYTHONUNBUFFERED=1 container=docker
WORKDIR /app

COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt

COPY .streamlit/config.toml .streamlit/
COPY app.py ./
COPY gd_core gd_core
COPY gd_view gd_view
COPY gd_ui gd_ui
COPY pages pages

RUN useradd --create-home --uid 10001 lab
USER lab

EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import os, urllib.request as web; web.urlopen('http://127.0.0.1:8501/' + (os.environ.get('STREAMLIT_SERVER_BASE_URL_PATH', '').strip('/') + '/_stcore/health').lstrip('/'), timeout=4)"]
CMD ["streamlit", "run", "app.py", "--server.address=0.0.0.0", "--server.port=8501", "--server.headless=true"]
