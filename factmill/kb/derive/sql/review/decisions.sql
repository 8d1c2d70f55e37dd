-- Find the entities of each reviewer's decision again: by the names that its documents gave them,
-- and by their ids.

create or replace table decisions as
select unnest(from_json(getvariable('decisions'), '[{
    "review_id": "varchar", "verdict": "varchar",
    "subject_id": "varchar", "relation_id": "varchar", "object_id": "varchar",
    "subject": "varchar", "relation": "varchar", "object": "varchar",
    "wordings": [{"doc_id": "varchar", "subject_name": "varchar", "object_name": "varchar"}]
}]'), max_depth := 2);

create or replace table decided as
with wordings as (
    from (select review_id, subject_id, object_id, unnest(wordings, max_depth := 2) from decisions)
    join (select doc, doc_id from docs) using (doc_id)
),
named as (
    select distinct doc, text, entity, entity_id
    from linked semi join wordings using (doc) join (select entity, entity_id from things) using (entity)
),
pairs as (
    select review_id, subjects.entity as subject, objects.entity as object
    from wordings
    join named as subjects on subjects.doc = wordings.doc and subjects.text = subject_name
    join named as objects on objects.doc = wordings.doc and objects.text = object_name
    -- One name may stand for two things in a document. The one that was judged goes first.
    qualify rank() over (
        partition by review_id, wordings.doc
        order by subjects.entity_id <> subject_id, objects.entity_id <> object_id) = 1
    union
    select review_id, subjects.entity, objects.entity
    from decisions
    join things as subjects on subjects.entity_id = subject_id
    join things as objects on objects.entity_id = object_id
)
select review_id, verdict, pairs.subject, relation_rules.relation, pairs.object,
    review_id = max(review_id) over (partition by pairs.subject, relation_id, pairs.object) as is_latest
from pairs join decisions using (review_id) join relation_rules using (relation_id);
