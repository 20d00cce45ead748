import pytest

PAGE = """\
# Queues

Each partition has one root queue.
Open the dashboard at http://localhost:8001/old/login today.

## Limits

A limit applies to one user.
"""


@pytest.fixture
def page():
    return PAGE


@pytest.fixture
def site(project):
    """The page is the same in 2.0, worded otherwise in 1.10, elsewhere in 1.9, and missing in 1.0."""
    project.configure(dialect="docusaurus")
    folders = ["docs", *(f"versioned_docs/version-{name}" for name in ("2.0", "1.10", "1.9", "1.0"))]
    project.write({f"{folder}/index.md": "# Home\n" for folder in folders})
    project.write(
        {
            "docs/guide/queues.md": PAGE,
            "versioned_docs/version-2.0/guide/queues.md": PAGE,
            "versioned_docs/version-1.10/guide/queues.md": PAGE.replace("Open the", "Visit the"),
            "versioned_docs/version-1.9/queues.md": PAGE,
        }
    )
    project.commit()
    return project
