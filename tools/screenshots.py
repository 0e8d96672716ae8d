"""Take the pictures in the README and the docs from the running app."""

import io

from PIL import Image

from tools.driver import ROOT, Visitor, chromium, serving

LINKED = {
    "planted": "attention?graph=witnesses&question=truth&trained=300",
    "lesson": "lessons?lesson=gcn&step=5",
    "smoothing": "labs?lab=smoothing&depth=8",
}


def save(visitor: Visitor, name: str) -> None:
    visitor.page.mouse.move(0, 0)
    visitor.page.wait_for_timeout(1200)
    picture = Image.open(io.BytesIO(visitor.page.screenshot()))
    picture.save(ROOT / "docs" / "pictures" / f"{name}.webp", quality=90)


if __name__ == "__main__":
    with serving() as server, chromium() as browser:
        visitor = Visitor(browser, server.url)
        visitor.go("Propagate")
        visitor.set("rule", "3 Normalised")
        save(visitor, "propagate")
        visitor.choose("Graph", "Karate club")
        visitor.go("Train")
        visitor.train()
        save(visitor, "train")
        visitor.go("Attention")
        visitor.train()
        visitor.set("attention_layer", "2")
        save(visitor, "attention")
        visitor.go("Links")
        visitor.train()
        save(visitor, "links")
        visitor.go("Compare")
        visitor.set("comparing", "Two runs")
        visitor.set("second", "MLP")
        save(visitor, "compare")
        visitor.choose("Graph", "Block model")
        visitor.go("Sampling")
        visitor.train()
        visitor.set("revealed")
        save(visitor, "sampling")
        visitor.choose("Graph", "Cora")
        visitor.go("Graph")
        save(visitor, "graph")
        visitor.go("Embeddings")
        visitor.train()
        save(visitor, "embeddings")
        for name, link in LINKED.items():
            visitor = Visitor(browser, f"{server.url}/{link}")
            visitor.ready()
            save(visitor, name)
