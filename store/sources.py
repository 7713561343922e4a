"""The imported files: listing them, renaming their model and deleting them."""

from collections.abc import Sequence

from sqlalchemy import case, delete, func, update
from sqlmodel import Session, col, select

from store import queue
from store.filters import Filter
from store.tables import Annotation, Attempt, Item, Problem, Reply, Sample, Source, Supplement


def listed(session: Session) -> list[tuple[Source, int]]:
    """Each with the number of samples or problems that it supplies."""
    counts: dict[int, int] = {}
    for rows in (
        select(Sample.source_id, func.count()).where(Filter().condition()).group_by(col(Sample.source_id)),
        select(Problem.source_id, func.count()).group_by(col(Problem.source_id)),
        select(Supplement.source_id, func.count(col(Supplement.key).distinct())).group_by(
            col(Supplement.source_id)
        ),
    ):
        counts.update(session.exec(rows).all())
    return [
        (source, counts.get(source.id, 0)) for source in session.exec(select(Source).order_by(col(Source.id)))
    ]


def models(session: Session) -> Sequence[str]:
    return session.exec(select(Source.model).where(Source.model != "").distinct()).all()


def given_name(session: Session, path: str, model: str) -> str:
    """What the user has renamed this file's model to, so that importing it again changes nothing."""
    return session.exec(select(Source.model).filter_by(path=path, renamed_from=model)).first() or model


def rename_model(session: Session, old: str, new: str) -> None:
    """Raises IntegrityError where the two names have a sample or a file in common."""
    first_name = case((col(Source.renamed_from) == "", col(Source.model)), else_=col(Source.renamed_from))
    session.connection().execute(
        update(Source).filter_by(model=old).values(model=new, renamed_from=first_name)
    )
    session.connection().execute(update(Sample).filter_by(model=old).values(model=new))


def remove(session: Session, source: Source) -> None:
    """With its samples and their history. Its problems and supplements must be gone already."""
    samples = select(Sample.id).filter_by(source_id=source.id)
    queue.withdraw(session, col(Item.sample_id).in_(samples))
    for table in (Attempt, Annotation, Reply):
        session.connection().execute(delete(table).where(col(table.sample_id).in_(samples)))
    session.connection().execute(delete(Sample).filter_by(source_id=source.id))
    session.delete(source)
