import subprocess
import sys
from pathlib import Path

from support import servers


def test_schemathesis_finds_no_server_error(postgres, tiny_models, tmp_path):
    with servers.api_server(
        log=subprocess.DEVNULL, checkpoints=tiny_models, database_url=postgres.new_database()
    ) as http:
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{http.base_url}/openapi.json",
        ]
        command += ["--checks", "not_a_server_error,response_schema_conformance", "--seed", "0"]
        command += ["--max-examples", "25", "--phases", "examples,coverage,fuzzing"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
