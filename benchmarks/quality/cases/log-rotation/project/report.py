import logging


def start_logging() -> None:
    logging.basicConfig(level=logging.INFO, handlers=[logging.FileHandler("report.log")])
