-- Combine what the documents claim into proposals: the facts that are confident enough.

drop table linked;

create or replace table stated_claims as
select doc, original, subjects.entity as subject, relation, objects.entity as object,
    probability, threshold, evidence
from candidates
join relation_rules using (relation_id)
left join (select cluster, sense, sense_cluster from cluster_senses) on cluster = object and sense = demonym
join cluster_entities as subjects on subjects.cluster = candidates.subject
join cluster_entities as objects on objects.cluster = coalesce(sense_cluster, object);

drop table cluster_entities;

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
create or replace macro strength(probability) as -ln(1 - probability::double);
create or replace macro total_strength(probability) as
    sum(if(is_telling(probability), (1e9 * strength(probability))::bigint, 0)) / 1e9;
create or replace macro combined(best, total) as
    least(0.9999::double, 1 - exp(-sqrt(strength(best) * greatest(strength(best), total))))::decimal(4, 4);

create or replace table proposals as
with by_text as (
    select subject, relation, object, max(probability) as probability, min(threshold) as threshold,
        max(if(source is null, probability, 0)::decimal(4, 4)) as stated,
        bool_or(source = relation) as is_symmetric
    from claims
    group by subject, relation, object, original
),
overall as (
    select subject, relation, object, bool_or(is_symmetric) as is_symmetric,
        max(probability) as best, total_strength(probability) as total,
        max(stated) as best_stated, total_strength(stated) as total_stated,
        coalesce(getvariable('min_confidence'), min(threshold))::double as least_confidence
    from by_text
    group by subject, relation, object
)
select row_number() over (order by subject, relation, object) as fact, subject, relation, object, best,
    combined(best, total) as confidence,
    case
        when best_stated > 0 and combined(best_stated, total_stated)::double >= least_confidence then null
        when is_symmetric then 'symmetric'
        else 'inverse'
    end::enum('inverse', 'symmetric') as derived_by
from overall
where confidence::double >= least_confidence or (subject, relation, object) in (
    select (subject, relation, object) from decided where is_latest and verdict = 'accepted');
