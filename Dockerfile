# For grading in a container; docs/teaching.md has the commands.
FROM python:3.12-slim
COPY . /course
RUN pip install --no-cache-dir --constraint /course/constraints.txt "/course[instructor]"
ENTRYPOINT ["msvm-edu"]
