"""The routes that have the operator's LLM read some of a job's rows."""

from typing import Annotated

from fastapi import Depends

from antilogy.api.context import Anyone, Service, router
from antilogy.api.routes.reviews import Question
from antilogy.core.records import Job
from antilogy.core.second_reading import ReadingOptions, ReadingPlan, SecondReaderInfo
from antilogy.core.validation import validated
from antilogy.jobs.second_reading import JobReading, second_reader_info

routes = router("Second reader")


def _reading(id: str, service: Service, caller: Anyone, question: Question = 0) -> JobReading:
    return JobReading(service.store.jobs, id, caller.owner, question)


Reading = Annotated[JobReading, Depends(_reading)]


@routes.get("/second-reader")
def show_second_reader(service: Service) -> SecondReaderInfo:
    """Where a job's text would go, if the job asked for a second reading."""
    return second_reader_info(service.settings)


@routes.get("/jobs/{id}/second-reading")
def plan_second_reading(
    reading: Reading, service: Service, share: float | None = None, most: int | None = None
) -> ReadingPlan:
    """What a `POST` with these options would send now. This sends nothing."""
    options = validated(ReadingOptions, {"share": share, "most": most})
    return reading.plan(options, service.settings)


@routes.post("/jobs/{id}/second-reading", status_code=202)
def start_second_reading(
    reading: Reading, service: Service, options: ReadingOptions | None = None
) -> Job:
    """The job is `running` until it is done. Rows that it has answered are not asked again."""
    job = reading.start(options or ReadingOptions(), service.settings)
    service.wake_jobs()
    return job


@routes.post("/jobs/{id}/second-reading/stop")
def stop_second_reading(reading: Reading) -> Job:
    """No more is sent. The answers so far stay."""
    return reading.stop()


@routes.delete("/jobs/{id}/second-reading")
def withdraw_second_reading(reading: Reading) -> Job:
    """Stops it, and takes back its labels, its names and what was learned from them."""
    return reading.withdraw()
