"""A FastAPI route that does nothing, on asyncio and h11: python -m speed.bare_route PORT."""

import sys

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

app = FastAPI()


class Pair(BaseModel):
    context: str
    x: str
    y: str


@app.post("/dichotomy")
async def dichotomy(pair: Pair):
    return {"score": len(pair.x)}


uvicorn.run(app, port=int(sys.argv[1]), loop="asyncio", http="h11", log_level="warning")
