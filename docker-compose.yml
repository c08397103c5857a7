# One Elasticsearch node for trying es-smoke. It has no security, so it listens on loopback only.
#   docker compose up --wait && export ES_SMOKE_URL=http://127.0.0.1:9200
services:
  elasticsearch:
    image: elasticsearch:9.5.4
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports:
      - "127.0.0.1:9200:9200"
    volumes:
      - data:/usr/share/elasticsearch/data
    healthcheck:
      test: ["CMD", "curl", "--fail", "--silent", "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=5s"]
      interval: 5s
      timeout: 10s
      retries: 30

volumes:
  data:
