-- The other published tables.

create or replace table outcomes as
select fact, subject as subject_entity, object as object_entity,
    left(md5(concat_ws(chr(0), subjects.entity_id, relation_id, objects.entity_id)), 20) as fact_id,
    subjects.entity_id as subject_id, subjects.label as subject,
    relation_id, relation_rules.label as relation,
    objects.entity_id as object_id, objects.label as object,
    confidence, support, derived_by, reference_value, review, reason, winner,
    if(getvariable('has_reference'), coalesce(reference_status, 'new'), null) as reference_status
from standing
join relation_rules using (relation)
join things as subjects on subjects.entity = standing.subject
join things as objects on objects.entity = standing.object
left join comparisons using (fact)
left join verdicts using (fact)
left join losses using (fact);

create or replace view published_facts as from outcomes where reason is null;

create or replace view published_conflicts as
select loser.*, winners.fact_id as winner_fact_id
from outcomes as loser
left join (from published_facts semi join losses on losses.winner = published_facts.fact) as winners
    on winners.fact = loser.winner
where loser.reason is not null;

create or replace view published_entities as
from things
where is_mentioned or doc_id is not null
    or entity in (select subject_entity from outcomes union select object_entity from outcomes)
    or entity in (select entity from aliases semi join links using (entity) where uses > 0);

create or replace view published_evidence as
with cited as (
    select fact, doc, sentence as n, max(probability) as confidence, min(rank) as rank
    from (
        select fact, doc, probability, unnest(evidence) as sentence, generate_subscripts(evidence, 1) as rank
        from witnesses
    )
    group by all
),
sentences as (
    select doc, doc_id, n, span.start as start_char, span."end" as end_char, sentence
    from (
        select doc, doc_id, unnest(sentences) as span, unnest(excerpts(text, sentences)) as sentence,
            generate_subscripts(sentences, 1) - 1 as n
        from stored_texts join stored_mentions using (doc_id) join docs using (doc_id)
    )
)
from cited join (select fact, fact_id from outcomes) using (fact) join sentences using (doc, n);

create or replace view published_aliases as
select name as alias, entity_id, uses, round((uses + 0.5) / sum(uses + 0.5) over (partition by name), 4) as prior
from aliases join published_entities using (entity);

create or replace view published_relations as
select relation_id, label as relation, single_valued, coalesce(facts, 0) as facts
from relation_rules
left join (select relation_id, count(*) as facts from published_facts group by all) using (relation_id);

create or replace view published_reviews as
select distinct review_id, decisions.verdict, fact_id, decisions.subject, decisions.relation, decisions.object
from decisions left join reviewed using (review_id)
left join (from outcomes semi join reviewed using (fact)) using (fact);

create or replace view published_changes as
select fact_id,
    case when old.confidence is null then 'added' when new.confidence is null then 'removed' else 'changed' end
        as change,
    coalesce(new.subject_id, old.subject_id) as subject_id, coalesce(new.subject, old.subject) as subject,
    coalesce(new.relation_id, old.relation_id) as relation_id, coalesce(new.relation, old.relation) as relation,
    coalesce(new.object_id, old.object_id) as object_id, coalesce(new.object, old.object) as object,
    new.confidence, new.support, old.confidence as previous_confidence, old.support as previous_support
from published_facts as new full join previous_facts as old using (fact_id)
where (new.subject, new.relation, new.object, new.confidence, new.support, new.derived_by, new.reference_status)
    is distinct from
    (old.subject, old.relation, old.object, old.confidence, old.support, old.derived_by, old.reference_status);
