-- The proposals that reviewers have decided on, before finer dates take over the coarser.

create or replace table decided_proposals as
select review_id, verdict, is_latest, fact from proposals join decided using (subject, relation, object);
