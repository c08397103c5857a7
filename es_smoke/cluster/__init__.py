"""Everything that talks to Elasticsearch or OpenSearch."""
