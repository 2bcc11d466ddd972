# Add to .gitlab-ci.yml. The runner needs gns3kit on its PATH and a route to the GNS3 server.
# Set GNS3_URL, GNS3_USER and a masked GNS3_PASSWORD among the project's CI/CD variables.
lab:
  # GitLab skips after_script when the job times out, so the commands are ended well before that.
  timeout: 40m
  variables:
    LAB: labs/two-pcs.yaml
    NAME: ci-$CI_JOB_ID # a project for each job, so jobs can overlap
  script:
    - timeout 15m gns3kit lab apply --name "$NAME" "$LAB"
    - timeout 15m gns3kit lab test --name "$NAME" --junit reports/lab.xml "$LAB"
  after_script:
    - gns3kit lab diagram --name "$NAME" -o reports/lab.png "$LAB" || true
    - gns3kit lab destroy --name "$NAME" "$LAB"
  artifacts:
    when: always
    paths: [reports]
    reports:
      junit: reports/lab.xml
