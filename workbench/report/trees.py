"""A decision tree for reading."""

from workbench.registry import TextView, TreeView


def outline(tree: TreeView) -> TextView:
    """The tree as indented text."""
    children: list[list[int]] = [[] for _ in tree.nodes]
    for position, node in enumerate(tree.nodes[1:], 1):
        children[node.parent].append(position)
    lines, waiting = [], [(0, -1)]
    while waiting:
        position, depth = waiting.pop()
        node = tree.nodes[position]
        test = f"{'|   ' * depth}{tree.nodes[node.parent].text} {node.branch}" if position else ""
        lines.append(test if children[position] else f"{test} → {node.text} ({sum(node.weights):.4g})")
        waiting += [(child, depth + 1) for child in reversed(children[position])]
    return TextView(tree.title, "\n".join(filter(None, lines)), tree.note)
