-- Combine what the documents claim into proposals: the facts that are confident enough.

create or replace table stated_claims as
select doc, original, subjects.entity as subject, relation, objects.entity as object,
    probability, threshold, evidence
from candidates
join relation_rules using (relation_id)
join cluster_entities as subjects on subjects.cluster = candidates.subject
join cluster_entities as objects on objects.cluster = candidates.object;

drop table candidates;

create or replace table implications as
select source.relation, implied.relation as implied
from declared_pairs
join relation_rules as source using (relation_id)
join relation_rules as implied on implied.relation_id = other_id
where rule = 'inverse';

create or replace view claims as
select *, null::smallint as source from stated_claims
union all by name
select * replace (object as subject, implied as relation, subject as object), relation as source
from stated_claims join implications using (relation)
where subject <> object;

-- A text that barely hints at a fact adds nothing to one that states it.
create or replace macro is_telling(probability) as probability >= 0.25;

-- Independent witnesses would add their strengths, -ln(1 - p). But one model errs alike on like
-- sentences, so n equal texts count as √n.
create or replace macro combined(probability) as least(0.9999, round(1 - exp(-sqrt(
    -ln(1 - max(probability)) * greatest(
        -ln(1 - max(probability)),
        (sum(exact(-ln(1 - probability))) filter (is_telling(probability)))::double))), 4));

create or replace table proposals as
with by_text as (
    select subject, relation, object, max(probability) as probability, min(threshold) as threshold,
        coalesce(max(probability) filter (source is null), 0) as stated,
        bool_or(source = relation) as is_symmetric
    from claims
    group by subject, relation, object, original
),
overall as (
    select subject, relation, object, combined(probability) as confidence, max(probability) as best,
        coalesce(getvariable('min_confidence'), min(threshold)) as least_confidence,
        case
            when max(stated) > 0 and combined(stated) >= least_confidence then null
            when bool_or(is_symmetric) then 'symmetric'
            when max(stated) < best or combined(stated) < confidence then 'inverse'
        end as derived_by
    from by_text
    group by subject, relation, object
)
select row_number() over (order by subject, relation, object) as fact, * exclude (least_confidence)
from overall
where confidence >= least_confidence or (subject, relation, object) in (
    select (subject, relation, object) from decided where is_latest and verdict = 'accepted');
