import msgspec

from es_smoke.training import starter

starter.LEARNT.write_bytes(msgspec.json.encode(starter.learn()) + b"\n")
