from typing import Any


def handle(event: dict[str, Any], accounts: Any, mailer: Any) -> None:
    accounts.add_credit(event["customer"], event["amount"])  # Commits at once.
    mailer.send_receipt(event["customer"], event["amount"])  # Raises when the mail server is down.
