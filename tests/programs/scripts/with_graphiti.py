"""Runs in Graphiti's own environment: `with_graphiti.py add FACT...` or `search QUERY`. No language model is used."""

import asyncio
import sys
from datetime import UTC, datetime

from graphiti_core import Graphiti
from graphiti_core.driver.falkordb_driver import FalkorDriver
from graphiti_core.edges import EntityEdge
from graphiti_core.nodes import EntityNode


async def main(action, *words):
    driver = FalkorDriver(host="127.0.0.1", database="shop")
    graphiti = Graphiti(graph_driver=driver)
    await graphiti.build_indices_and_constraints()
    if action == "search":
        print(*(edge.fact for edge in await graphiti.search(words[0], group_ids=["shop"])), sep="\n")
        return
    ends = [EntityNode(name=name, group_id="shop") for name in ("Shop", "Database")]
    for node in ends:
        await node.generate_name_embedding(graphiti.embedder)
        await node.save(driver)
    for fact in words:
        edge = EntityEdge(
            source_node_uuid=ends[0].uuid,
            target_node_uuid=ends[1].uuid,
            name="USES",
            fact=fact,
            group_id="shop",
            created_at=datetime.now(UTC),
            attributes={
                "note": 'A "quote", a \\ and\na 新 line',
                "weight": 0.1,
                "sure": True,
                "ports": [1, 2],
            },
        )
        await edge.generate_embedding(graphiti.embedder)
        await edge.save(driver)


asyncio.run(main(*sys.argv[1:]))
