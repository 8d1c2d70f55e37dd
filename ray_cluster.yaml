# A Ray cluster on AWS for factmill. docs/cluster.md goes from this file to a finished KB.
# Before `ray up`, in this folder: build the wheel, make the token, and fill in what is marked EDIT.
cluster_name: factmill
max_workers: 8
idle_timeout_minutes: 5

provider:
  type: aws
  region: us-east-1

auth:
  ssh_user: ubuntu

head_node_type: head
available_node_types:
  head:
    # It also runs the corpus-wide passes, which spill to its disk.
    resources: { CPU: 16 }
    node_config:
      InstanceType: r7a.4xlarge
      IamInstanceProfile: { Name: factmill-head } # EDIT: may manage EC2 nodes and use your bucket
      ImageId: &image ami-00000000000000000 # EDIT: Ubuntu with NVIDIA's driver and python3-pip
      # EDIT: a group of your own. One that Ray makes opens SSH to the world, whatever rules it is given.
      SecurityGroupIds: &group [sg-00000000000000000]
      MetadataOptions: &session_tokens { HttpTokens: required }
      BlockDeviceMappings:
        - DeviceName: /dev/sda1
          Ebs: { VolumeSize: 1000, VolumeType: gp3, Encrypted: true }
  cpu:
    min_workers: 0
    max_workers: 4
    resources: { CPU: 16 }
    node_config:
      InstanceType: m7a.4xlarge
      <<: &worker
        IamInstanceProfile: { Name: factmill-worker } # EDIT: may use your bucket
        ImageId: *image
        SecurityGroupIds: *group
        MetadataOptions: *session_tokens
        InstanceMarketOptions: { MarketType: spot }
        BlockDeviceMappings:
          - DeviceName: /dev/sda1
            Ebs: { VolumeSize: 256, VolumeType: gp3, Encrypted: true }
  gpu:
    min_workers: 0
    max_workers: 4
    resources: { CPU: 8, GPU: 1 }
    node_config:
      InstanceType: g6.2xlarge
      <<: *worker

file_mounts:
  ~/factmill/dist: ./dist
  ~/factmill/secrets: ~/.ray/factmill

# These replace Ray's own, which may install a nightly build.
setup_commands:
  - python3 -m pip install --target ~/factmill/uv --upgrade uv
  - ~/factmill/uv/bin/uv venv --allow-existing --python 3.11 ~/factmill/venv
  - ~/factmill/uv/bin/uv pip install --python ~/factmill/venv "$(ls ~/factmill/dist/*.whl)[s3]" "ray[default]"
  - |
    cat > ~/factmill/environment <<'END'
    export PATH="$HOME/factmill/venv/bin:$PATH"
    export RAY_AUTH_MODE=token RAY_AUTH_TOKEN_PATH="$HOME/factmill/secrets/token"
    export RAY_USAGE_STATS_ENABLED=0
    END
  - grep -q factmill/environment ~/.bashrc || echo '. ~/factmill/environment' >> ~/.bashrc
head_setup_commands: []
worker_setup_commands: []

head_start_ray_commands:
  - . ~/factmill/environment && ray stop
  - >-
    . ~/factmill/environment && ulimit -n 65536 && ray start --head --port=6379
    --dashboard-host=127.0.0.1 --autoscaling-config=~/ray_bootstrap_config.yaml
worker_start_ray_commands:
  - . ~/factmill/environment && ray stop
  - . ~/factmill/environment && ulimit -n 65536 && ray start --address=$RAY_HEAD_IP:6379
