"""The throughput benchmark behind `nomads bench`."""
