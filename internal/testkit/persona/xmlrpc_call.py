"""Makes XML-RPC calls with Python's own client: a JSON line in, a JSON line out."""

import json
import sys
import xmlrpc.client


def answer(url: str, method: str, params: list[object], address: str) -> dict[str, object]:
    proxy = xmlrpc.client.ServerProxy(url, allow_none=True, headers=[("X-Forwarded-For", address)])
    try:
        # As JSON text, 1 differs from 1.0, and False from 0.
        return {"value": json.dumps(getattr(proxy, method)(*params), sort_keys=True)}
    except xmlrpc.client.Fault as fault:
        return {"fault": fault.faultCode, "message": fault.faultString}
    except xmlrpc.client.ProtocolError as error:
        return {"status": error.errcode}


for line in sys.stdin:
    print(json.dumps(answer(**json.loads(line))), flush=True)
