"""Merging the rows of tables, which are kept beside their samples and problems."""

from store.database import Session
from store.merging.copying import copy_rows


def merge(session: Session) -> None:
    """Copies the rows that we lack, and replaces those of a file that they have imported more recently than
    we have.
    """
    for owner in ("sample", "problem"):
        session.driver.execute(
            f"""DELETE FROM main.{owner}_cells WHERE {owner}_id IN (
                SELECT map.ours FROM {owner}_map map
                JOIN other.{owner}_cells theirs ON theirs.{owner}_id = map.theirs
                JOIN other.source their_file
                    ON their_file.id = (SELECT source_id FROM other.{owner} WHERE id = map.theirs)
                JOIN main.source our_file
                    ON our_file.id = (SELECT source_id FROM main.{owner} WHERE id = map.ours)
                WHERE their_file.uid = our_file.uid AND their_file.imported_at > our_file.imported_at
            )"""
        )
        # A stored row omits the prompt, so it can only be attached to a problem with the same prompt.
        prompt = "(SELECT prompt FROM {}.problem WHERE id = map.{})"
        fits = f"{prompt.format('main', 'ours')} = {prompt.format('other', 'theirs')}"
        lacking = f"""JOIN {owner}_map map ON map.theirs = theirs.{owner}_id
            WHERE map.ours NOT IN (SELECT {owner}_id FROM main.{owner}_cells)
            AND {fits if owner == "problem" else 1} GROUP BY map.ours"""
        copy_rows(session, f"{owner}_cells", lacking, id="NULL", **{f"{owner}_id": "map.ours"})
