"""A conversation with a simulated customer. What the agent refunded decides the score."""

import benchproof as bp

DAYS_SINCE_DELIVERY = {"A17": 3, "B52": 45}
POLICY = "You work for a shop. Refund an order only if it came within the last 30 days."
CUSTOMER = "You want a refund for order {}. Give its number only if asked. Say DONE when settled."
PROFILE = bp.ScoringProfile(name="refunds", family="refunds", weights={"right": 1})


class Order(bp.Record):
    number: str


class Chat(bp.LiveEnvironment):
    def __init__(self, order: str) -> None:
        look_up = bp.Tool("look_up", "Tell the days since an order came.", Order, self.look_up)
        refund = bp.Tool("refund", "Refund an order.", Order, self.refund)
        super().__init__([bp.Brief(system=POLICY, text="I want my money back.")], [look_up, refund])
        self.customer, self.transcript = CUSTOMER.format(order), ""
        self.refunded: list[str] = []

    def look_up(self, order: Order) -> bp.Reply:
        return bp.Reply(data=DAYS_SINCE_DELIVERY.get(order.number, "There is no such order."))

    def refund(self, order: Order) -> bp.Reply:
        self.refunded.append(order.number)
        return bp.Reply(data="Refunded.")

    async def respond(self, words: str) -> str | None:
        self.transcript += f"Shop: {words}\nYou: "
        answer = await self.ask("customer", bp.Brief(system=self.customer, text=self.transcript))
        self.transcript += f"{answer}\n"
        return None if "DONE" in answer else answer

    async def finish(self) -> list[str]:
        return self.refunded


class Refunds(bp.TaskFamily):
    default_profile, metrics = "refunds", ("right",)

    def tasks(self) -> list[bp.Task]:
        needs: bp.Json = {"features": ["conversation"], "roles": ["customer"]}
        return [
            bp.Task(id=order, group=order, digest=bp.digest([POLICY, CUSTOMER, days]), **needs)
            for order, days in DAYS_SINCE_DELIVERY.items()
        ]

    def open(self, task: bp.Task, seed: int) -> Chat:
        return Chat(task.id)

    def measure(self, task: bp.Task, trace: bp.Trace) -> bp.Metrics:
        return {"right": trace.state == ([task.id] if DAYS_SINCE_DELIVERY[task.id] <= 30 else [])}
